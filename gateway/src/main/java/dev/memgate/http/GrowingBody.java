package dev.memgate.http;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/** A body as it arrives. Most come in one piece, which is then copied only once. */
public final class GrowingBody {
    private byte[] bytes = {};
    private int size;

    /** Copies the piece, and leaves releasing it to its owner. */
    public void add(ByteBuf piece) {
        int length = piece.readableBytes();
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, size + size / 2));
        }
        piece.getBytes(piece.readerIndex(), bytes, size, length);
        size += length;
    }

    public int size() {
        return size;
    }

    public byte[] joined() {
        if (size < bytes.length) {
            bytes = Arrays.copyOf(bytes, size);
        }
        return bytes;
    }
}
