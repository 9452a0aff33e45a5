package dev.memgate.http;

import dev.memgate.settings.BadSetting;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The proxies in front of the gateway.
 *
 * @param trustedProxies the addresses or CIDR ranges of your proxies, separated by commas. Their
 *     {@code X-Forwarded-For} is believed. Without it everybody has the proxy's address, in the audit log and in the
 *     limit on sign-ins
 */
@ConfigurationProperties("memgate")
record ProxySettings(@DefaultValue List<String> trustedProxies) {

    private static final Pattern RANGE = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

    List<IpSubnetFilterRule> ranges() {
        return trustedProxies.stream()
                .filter(range -> !range.isBlank())
                .map(ProxySettings::range)
                .toList();
    }

    private static IpSubnetFilterRule range(String given) {
        Matcher range = RANGE.matcher(given.strip());
        InetAddress address = range.matches() ? NetUtil.createInetAddressFromIpAddressString(range.group(1)) : null;
        if (address != null) {
            int allBits = address.getAddress().length * Byte.SIZE;
            int bits = range.group(2) == null ? allBits : Integer.parseInt(range.group(2));
            if (bits <= allBits) {
                return new IpSubnetFilterRule(address, bits, IpFilterRuleType.ACCEPT);
            }
        }
        throw new BadSetting(
                "MEMGATE_TRUSTED_PROXIES",
                "must list addresses or ranges such as 10.0.0.0/8, and " + given + " is neither");
    }
}
