package dev.memgate.identity;

import dev.memgate.memory.ErrorCode;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** Why a token is refused, or a sign-in fails. */
@Getter
@RequiredArgsConstructor
public enum IdentityError implements ErrorCode {
    TOKEN_MISSING(401, "Send it as Authorization: Bearer sm_..."),
    TOKEN_UNKNOWN(401, "Run your plugin's login again, or check the key in its settings."),
    TOKEN_EXPIRED(401, "Run your plugin's login again."),
    TOKEN_REVOKED(401, "Run your plugin's login again."),
    MEMBER_REMOVED(401, "Ask an owner of the team."),
    MEMBER_SUSPENDED(401, "Ask an admin of the gateway."),
    SIGN_IN_LAPSED(401, "The same token works again once you have signed in."),
    SIGN_IN_REQUIRED(401, "Automation can send MEMGATE_ADMIN_TOKEN as a bearer token instead."),

    SCIM_TOKEN_REQUIRED(401, "Send the value of MEMGATE_SCIM_TOKEN as a bearer token."),
    CALLBACK_REFUSED(400, "Start the login from your plugin. With no browser on that machine, use a device code."),
    CLIENT_REFUSED(
            400,
            "Log out in the app and start its login again. If it lasts, ask the gateway's operator about MEMGATE_OAUTH_REDIRECTS."),
    SIGN_IN_STALE(400, "Start again, in a browser that accepts this site's cookies."),
    TOKEN_NOT_RENEWABLE(403, "It works until it expires. Get a new one before then."),
    CSRF_REFUSED(403, "Reload the page and try again. A script sends csrfToken from /api/me as X-CSRF-Token."),
    PROVIDER_REFUSED(403, "Try again. If it lasts, give the request id to the gateway's operator."),
    GROUPS_OVERAGE(
            403,
            "Your teams have not changed. Ask the gateway's operator to have the provider send only the groups that"
                    + " are assigned to this application."),
    SUSPENDED(403, "Ask an admin of the gateway."),
    DEVICE_CODE_UNKNOWN(404, "Check the code in your terminal, or start the login there again."),
    LINK_SPENT(410, "Ask whoever gave it to you for a new one."),
    PROVIDER_UNAVAILABLE(
            502, "Tokens that you already hold still work. Try again later, or tell the gateway's operator.");

    private final int status;
    private final String advice;
}
