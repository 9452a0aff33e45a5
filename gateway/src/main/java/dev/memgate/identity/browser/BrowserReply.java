package dev.memgate.identity.browser;

import java.util.Map;
import lombok.With;

/**
 * What a route answers a browser with: a template to show, or an address to go to.
 *
 * @param formTarget a CSP source, besides the gateway, to which this page's form may end up sending the browser
 */
@With
public record BrowserReply(int status, String template, Map<String, ?> model, String location, String formTarget) {

    public static BrowserReply of(String template, Map<String, ?> model) {
        return new BrowserReply(200, template, model, "", "");
    }

    /** A heading and one paragraph. */
    public static BrowserReply notice(String title, String text) {
        return of("notice", Map.of("title", title, "text", text));
    }

    public static BrowserReply redirect(String location) {
        return new BrowserReply(303, "", Map.of(), location, "");
    }

    @Override
    public String toString() {
        return "Page " + template;
    }
}
