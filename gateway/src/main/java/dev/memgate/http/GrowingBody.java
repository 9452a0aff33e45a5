package dev.memgate.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.IntConsumer;
import lombok.RequiredArgsConstructor;

/** A body as it arrives or is written. Most come in one piece, which is then copied only once. */
@RequiredArgsConstructor
public final class GrowingBody extends OutputStream {

    /** Is told each size that the body is about to reach, and may throw a {@link Problem}. */
    private final IntConsumer beforeGrowingTo;

    private byte[] bytes = {};
    private int size;

    /** Copies the piece, and leaves releasing it to its owner. */
    public void add(ByteBuf piece) {
        int length = piece.readableBytes();
        beforeGrowingTo.accept(size + length);
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, size + size / 2));
        }
        piece.getBytes(piece.readerIndex(), bytes, size, length);
        size += length;
    }

    @Override
    public void write(byte[] piece, int offset, int length) {
        add(Unpooled.wrappedBuffer(piece, offset, length));
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    public byte[] joined() {
        if (size < bytes.length) {
            bytes = Arrays.copyOf(bytes, size);
        }
        return bytes;
    }
}
