package dev.memgate.store.local;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the local store searches.
 *
 * @param searchByMeaning whether the local store loads its model. With {@code false} it searches by words alone. Give
 *     every replica the same value
 */
@ConfigurationProperties("memgate.local")
record LocalStoreSettings(@DefaultValue("true") boolean searchByMeaning) {}
