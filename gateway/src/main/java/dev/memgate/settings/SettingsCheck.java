package dev.memgate.settings;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Checks every setting before any bean starts, so that mistakes are reported together and a failed start changes nothing. */
@Slf4j
@RequiredArgsConstructor
final class SettingsCheck implements BeanFactoryPostProcessor {

    /** What Kubernetes puts into every pod for a Service named memgate, or memgate-something. */
    private static final Pattern SERVICE_LINK = Pattern.compile(
            "MEMGATE_(\\w+_)?(SERVICE_HOST=.*|SERVICE_PORT(_\\w+)?=\\d+|PORT=\\w+://.*|PORT_\\d+_(TCP|UDP|SCTP)\\w*=.*)");

    private final Environment environment;
    private final Map<String, String> variables;
    private final boolean serving;

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        List<Class<?>> records = Arrays.stream(beans.getBeanDefinitionNames())
                .<Class<?>>map(name -> requireNonNullElse(beans.getType(name, false), Object.class))
                .filter(type -> type.isRecord() && type.isAnnotationPresent(ConfigurationProperties.class))
                .toList();
        Binder binder = Binder.get(environment);
        var complaints = new ArrayList<String>(unknown(new KnownVariables(records)));
        for (Class<?> record : records) {
            attempt(() -> binder.bindOrCreate(KnownVariables.prefix(record), record), complaints);
        }
        if (serving) {
            attempt(() -> checkPort(binder), complaints);
        }
        if (!complaints.isEmpty()) {
            throw new BadSetting(complaints);
        }
    }

    private List<String> unknown(KnownVariables known) {
        var complaints = new ArrayList<String>();
        var links = new ArrayList<String>();
        variables.forEach((name, value) -> {
            if (!name.startsWith("MEMGATE_") || known.contains(name)) {
                return;
            }
            if (SERVICE_LINK.matcher(name + "=" + value).matches()) {
                links.add(name);
            } else {
                complaints.add(name + " is not a setting. "
                        + known.nearest(name).map("Did you mean %s?"::formatted).orElse("See docs/configuration.md."));
            }
        });
        if (!links.isEmpty()) {
            log.warn("Ignoring {}, which Kubernetes sets unless the pod has enableServiceLinks: false", links);
        }
        return complaints;
    }

    /** The server binds last of all, by when a first start would have made a database and shown its token. */
    private static void checkPort(Binder binder) {
        int port = binder.bind("server.port", Integer.class).orElseGet(() -> 0);
        BadSetting.unless(port >= 0 && port <= 65_535, "SERVER_PORT", "must be from 0 to 65535");
        InetAddress address =
                binder.bind("server.address", InetAddress.class).orElseGet(InetAddress::getLoopbackAddress);
        listenBriefly(address, 0, "SERVER_ADDRESS");
        listenBriefly(address, port, "SERVER_PORT");
    }

    private static void listenBriefly(InetAddress address, int port, String variable) {
        try {
            new ServerSocket(port, 1, address).close();
        } catch (IOException e) {
            String place = address.getHostAddress() + (port == 0 ? "" : " port " + port);
            throw new BadSetting(variable, "cannot be listened on (%s): %s".formatted(place, e.getMessage()));
        }
    }

    private static void attempt(Runnable check, List<String> complaints) {
        try {
            check.run();
        } catch (BindException | BadSetting e) {
            complaints.add(StartFailures.explain(e).orElseThrow(() -> e));
        }
    }
}
