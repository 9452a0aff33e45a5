package dev.memgate.audit;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Base64;
import java.util.UUID;

/**
 * The bytes of a block or an index page. A number takes seven bits of each byte, lowest first, so a small one is short.
 * They travel to and from PostgreSQL in base64, since the driver is slow with {@code bytea}.
 */
record PackedBytes(ByteBuf buffer) {

    static PackedBytes empty() {
        return new PackedBytes(Unpooled.buffer(4096));
    }

    static PackedBytes ofBase64(String text) {
        return new PackedBytes(Unpooled.wrappedBuffer(Base64.getDecoder().decode(text.replace("\n", ""))));
    }

    String base64() {
        return Base64.getEncoder().encodeToString(ByteBufUtil.getBytes(buffer));
    }

    void writeNumber(long number) {
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            buffer.writeByte((int) rest | 0x80);
        }
        buffer.writeByte((int) rest);
    }

    long readNumber() {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer.readByte();
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    /** For a number that may be negative: its sign becomes the lowest bit. */
    void writeDifference(long difference) {
        writeNumber((difference << 1) ^ (difference >> 63));
    }

    long readDifference() {
        long number = readNumber();
        return (number >>> 1) ^ -(number & 1);
    }

    void writeId(UUID id) {
        buffer.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
    }

    UUID readId() {
        return new UUID(buffer.readLong(), buffer.readLong());
    }
}
