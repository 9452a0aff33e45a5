package dev.memgate.agent;

import dev.memgate.call.CallPath;
import dev.memgate.http.EarlyReplies;
import dev.memgate.http.HttpReplies;
import dev.memgate.http.RequestIds;
import dev.memgate.identity.Caller;
import dev.memgate.identity.Tokens;
import dev.memgate.limit.RecallQueue;
import dev.memgate.memory.Problem;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.http.HttpMethod;
import org.springframework.stereotype.Component;
import reactor.netty.http.server.HttpServer;

/**
 * Refuses the recalls that a full {@link RecallQueue} has no place for, from their headers alone. A refusal that went through
 * {@link AgentHandler} would cost so much of a recall's CPU that a flood left none for the calls that were let in.
 */
@Component
@RequiredArgsConstructor
class RecallShedding implements NettyServerCustomizer {

    private final RecallQueue queue;
    private final AgentRouter router;
    private final Tokens tokens;
    private final CallPath callPath;

    @Override
    public HttpServer apply(HttpServer server) {
        return server.doOnChannelInit((observer, channel, address) -> EarlyReplies.install(channel, this::refusal));
    }

    private @Nullable FullHttpResponse refusal(HttpRequest request) {
        if (!queue.isFull()) {
            return null;
        }
        AgentRouter.Destination to = router.find(
                HttpMethod.valueOf(request.method().name()), new QueryStringDecoder(request.uri()).rawPath());
        if (to == null || !to.route().isRead()) {
            return null;
        }
        Caller caller = tokens.presented(request.headers().get(HttpHeaderNames.AUTHORIZATION))
                .ifKnownGood();
        if (caller == null || !callPath.sheds(caller, to.route().action())) {
            return null;
        }
        Problem busy = RecallQueue.busy();
        String requestId = RequestIds.next();
        FullHttpResponse refusal = HttpReplies.wholeProblem(busy, to.door().errorBody(busy, requestId), requestId);
        refusal.headers().set(AgentHandler.SHOULD_RETRY, "false");
        return refusal;
    }
}
