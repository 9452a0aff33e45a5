package dev.memgate.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.timeout.IdleStateHandler;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;
import reactor.netty.NettyPipeline;

/** Answers some of a connection's requests straight from the HTTP/1 codec, and drops their bodies. The server sees neither. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class EarlyReplies extends ChannelDuplexHandler {

    /** A longer body is left to the server, which bounds its size and its time. */
    private static final int MOST_BYTES_DROPPED = 64 * 1024;

    @FunctionalInterface
    public interface Source {
        /** Null leaves the request to the server. */
        @Nullable
        FullHttpResponse replyTo(HttpRequest head);
    }

    private final Source source;

    /** Replies must go out in the order of their requests, so none is early while the server owes one. */
    private int owedByServer;

    /** The request that has been answered, until its body has ended. */
    private @Nullable HttpRequest answered;

    public static void install(Channel channel, Source source) {
        // Absent while an operator's TLS or HTTP/2 settings are still choosing the protocol.
        if (channel.pipeline().get(NettyPipeline.HttpCodec) != null) {
            channel.pipeline().addAfter(NettyPipeline.HttpCodec, "earlyReplies", new EarlyReplies(source));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest head) {
            FullHttpResponse reply = canBeAnswered(context, head) ? source.replyTo(head) : null;
            if (reply == null) {
                owedByServer++;
                context.fireChannelRead(head);
            } else {
                send(context, head, reply);
            }
        } else if (answered != null && message instanceof HttpContent piece) {
            drop(context, answered, piece);
        } else {
            context.fireChannelRead(message);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean interim = message instanceof HttpResponse response
                && response.status().codeClass() == HttpStatusClass.INFORMATIONAL;
        if (message instanceof LastHttpContent && !interim) {
            owedByServer--;
        }
        var unused = context.write(message, promise);
    }

    private boolean canBeAnswered(ChannelHandlerContext context, HttpRequest head) {
        return owedByServer == 0
                && context.channel().isWritable()
                && head.decoderResult().isSuccess()
                && !HttpUtil.is100ContinueExpected(head)
                && !HttpUtil.isTransferEncodingChunked(head)
                && HttpUtil.getContentLength(head, 0L) <= MOST_BYTES_DROPPED;
    }

    private void send(ChannelHandlerContext context, HttpRequest head, FullHttpResponse reply) {
        answered = head;
        HttpUtil.setKeepAlive(reply.headers(), head.protocolVersion(), HttpUtil.isKeepAlive(head));
        var unused = context.writeAndFlush(reply);
        IdleStateHandler idleTime = context.pipeline().get(IdleStateHandler.class);
        if (idleTime != null) {
            idleTime.resetReadTimeout();
        }
        // Reactor Netty reads only on demand.
        context.read();
    }

    private void drop(ChannelHandlerContext context, HttpRequest head, HttpContent piece) {
        piece.release();
        if (piece instanceof LastHttpContent) {
            answered = null;
            if (!HttpUtil.isKeepAlive(head)) {
                var unused = context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
                return;
            }
        }
        context.read();
    }
}
