package dev.memgate.operations;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.TooLongHttpHeaderException;

/** Makes headers that refuse to grow past a count. Ten thousand tiny ones fit in 32 KB, and take a megabyte of heap. */
final class FewHeaders implements HttpHeadersFactory {

    private static final int MOST = 200;

    @Override
    public HttpHeaders newHeaders() {
        return new DefaultHttpHeaders() {
            @Override
            public HttpHeaders add(CharSequence name, Object value) {
                if (size() >= MOST) {
                    throw new TooLongHttpHeaderException();
                }
                return super.add(name, value);
            }
        };
    }

    @Override
    public HttpHeaders newEmptyHeaders() {
        return newHeaders();
    }
}
