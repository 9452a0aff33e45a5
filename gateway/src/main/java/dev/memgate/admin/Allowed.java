package dev.memgate.admin;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Who may call an {@code /api} route. A route without it is served to nobody. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Allowed {

    /** Any one of these is enough. */
    RouteAudience[] to();

    /** What the audit log calls the route's changes and refusals, as {@code noun.verb}. */
    String action();
}
