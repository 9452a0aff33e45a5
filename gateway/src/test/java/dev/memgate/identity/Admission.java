package dev.memgate.identity;

import dev.memgate.testing.Gateway;
import dev.memgate.testing.Reply;

/** What a gateway makes of a token. */
public final class Admission {

    public static final String ADMITTED = "admitted";

    private Admission() {}

    /** {@link #ADMITTED}, or the code of the refusal. */
    public static String on(Gateway gateway, String token) {
        Reply reply = gateway.client(token).get("/v3/session");
        return reply.status() == 200
                ? ADMITTED
                : reply.expect(401).json().path("code").asString();
    }

    public static Caller caller(Gateway gateway, String token) {
        return gateway.bean(Tokens.class).presented("Bearer " + token).check().block();
    }
}
