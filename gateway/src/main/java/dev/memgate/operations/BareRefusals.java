package dev.memgate.operations;

import dev.memgate.http.HttpReplies;
import dev.memgate.input.Json;
import dev.memgate.memory.Problem;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import java.util.Set;
import java.util.UUID;

/** Netty refuses a request that it cannot parse with a status and no body, before Spring sees it. This adds the body. */
final class BareRefusals extends ChannelOutboundHandlerAdapter {

    private static final String REQUEST_ID = "x-request-id";
    private static final Set<Integer> STATUSES = Set.of(400, 414, 431);

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) throws Exception {
        boolean bare = message instanceof FullHttpResponse response
                && STATUSES.contains(response.status().code())
                && !response.content().isReadable()
                && !response.headers().contains(REQUEST_ID);
        super.write(context, bare ? explained((FullHttpResponse) message) : message, promise);
    }

    private static FullHttpResponse explained(FullHttpResponse bare) {
        String requestId = UUID.randomUUID().toString();
        Problem problem = UnhandledErrors.problem(bare.status().code());
        byte[] body = Json.MAPPER.writeValueAsBytes(HttpReplies.errorBody(problem, requestId));
        FullHttpResponse response = bare.replace(Unpooled.wrappedBuffer(body));
        bare.release();
        response.headers()
                .set(REQUEST_ID, requestId)
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        return response;
    }
}
