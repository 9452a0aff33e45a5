package dev.memgate.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.memgate.input.InputText;
import dev.memgate.settings.BadSetting;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Adds the company's certificate authorities to those that the JVM trusts. */
final class PrivateAuthorities {
    private static final String VARIABLE = "MEMGATE_CA_FILE";
    private static final int MAX_BYTES = 4 << 20;

    private PrivateAuthorities() {}

    static SslContext trusting(String file) {
        try (InputStream bytes = Files.newInputStream(Path.of(file))) {
            var pem = new ByteArrayInputStream(
                    InputText.decode(bytes.readNBytes(MAX_BYTES)).getBytes(UTF_8));
            var trusted = new ArrayList<X509Certificate>();
            CertificateFactory.getInstance("X.509")
                    .generateCertificates(pem)
                    .forEach(found -> trusted.add((X509Certificate) found));
            BadSetting.unless(!trusted.isEmpty(), VARIABLE, "names a file with no PEM certificate");

            var own = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            own.init((KeyStore) null);
            Collections.addAll(trusted, ((X509TrustManager) own.getTrustManagers()[0]).getAcceptedIssuers());
            return SslContextBuilder.forClient().trustManager(trusted).build();
        } catch (IOException | GeneralSecurityException e) {
            throw new BadSetting(
                    VARIABLE,
                    "must name a readable file of PEM certificates (%s)"
                            .formatted(e.getClass().getSimpleName()));
        }
    }
}
