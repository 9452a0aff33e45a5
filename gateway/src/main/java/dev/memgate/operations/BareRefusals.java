package dev.memgate.operations;

import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestIds;
import dev.memgate.memory.Problem;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.util.Set;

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
        String requestId = RequestIds.next();
        Problem problem = UnhandledErrors.problem(bare.status().code());
        FullHttpResponse response =
                HttpReplies.wholeProblem(problem, HttpReplies.errorBody(problem, requestId), requestId);
        response.setStatus(bare.status());
        // Netty closes the connection after a request that it cannot parse.
        HttpUtil.setKeepAlive(response, false);
        bare.release();
        return response;
    }
}
