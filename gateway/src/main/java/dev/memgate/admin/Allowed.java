package dev.memgate.admin;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Who may call an {@code /api} route. A route without it is served to nobody. The name of the route's mapping, of the form
 * {@code noun.verb}, is what the audit log calls its changes and refusals.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Allowed {

    /** Any one of these is enough. */
    RouteAudience[] value();
}
