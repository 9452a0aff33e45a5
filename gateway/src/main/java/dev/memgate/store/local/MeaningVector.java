package dev.memgate.store.local;

import java.util.List;
import lombok.RequiredArgsConstructor;

/** What a text means, as a direction with one byte for each dimension. It is as private as the text. */
@RequiredArgsConstructor
final class MeaningVector {
    static final int DIMENSIONS = 384;

    private final byte[] values;

    static MeaningVector of(float[] direction) {
        float largest = Float.MIN_NORMAL;
        for (float value : direction) {
            largest = Math.max(largest, Math.abs(value));
        }
        byte[] values = new byte[direction.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) Math.round(direction[i] / largest * Byte.MAX_VALUE);
        }
        return new MeaningVector(values);
    }

    static MeaningVector centreOf(List<MeaningVector> vectors) {
        float[] sum = new float[DIMENSIONS];
        for (MeaningVector vector : vectors) {
            for (int i = 0; i < sum.length; i++) {
                sum[i] += vector.values[i];
            }
        }
        return of(sum);
    }

    byte[] bytes() {
        return values.clone();
    }

    /** The sign of each dimension, as a PostgreSQL bit string. The closer two vectors are, the fewer signs differ. */
    String signs() {
        var bits = new StringBuilder(values.length);
        for (byte value : values) {
            bits.append(value > 0 ? '1' : '0');
        }
        return bits.toString();
    }

    /** The cosine: about 0 for texts that have nothing in common, and 1 for equal ones. */
    double closeness(MeaningVector other) {
        return dot(other) / Math.max(1, Math.sqrt((double) dot(this) * other.dot(other)));
    }

    private int dot(MeaningVector other) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i] * other.values[i];
        }
        return sum;
    }
}
