package dev.memgate.identity.browser;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Whom the pages tell people to ask for access. Admins are not listed, as a stranger may be able to sign in.
 *
 * @param contact whom the page for somebody in no team tells them to ask, such as {@code #memory-help on Slack}
 */
@ConfigurationProperties("memgate")
record ContactSettings(
        @DefaultValue("an owner of your team, or whoever runs this gateway")
        String contact) {}
