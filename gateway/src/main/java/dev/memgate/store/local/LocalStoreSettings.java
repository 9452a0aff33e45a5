package dev.memgate.store.local;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the local store searches.
 *
 * @param searchByMeaning false never loads the model, and leaves search by words alone
 */
@ConfigurationProperties("memgate.local")
record LocalStoreSettings(@DefaultValue("true") boolean searchByMeaning) {}
