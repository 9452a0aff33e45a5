package dev.memgate.outbound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutboundSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "LOCALHOST, true",
        "127.0.0.2, true",
        "[::1], true",
        "corp.test, true",
        "Memory.Corp.Test., true",
        "my_store, true",
        "[fd00::1], true",
        "notcorp.test, false",
        "corp.test.example, false",
        "127.0.0.1.example, false"
    })
    void onlyLoopbackAndTheListedHostsGoDirect(String host, boolean direct) {
        assertThat(new OutboundSettings(null, List.of(" *.CORP.test", "", "my_store", "fd00::1"), null)
                        .goesDirect(host))
                .isEqualTo(direct);
    }

    @ParameterizedTest
    @CsvSource({
        "https://me:hunter2@proxy:1, , , MEMGATE_OUTBOUND_PROXY must look like",
        "http://me:hunter2%@proxy:1, , , MEMGATE_OUTBOUND_PROXY has a %",
        "http://proxy:99999, , , MEMGATE_OUTBOUND_PROXY must have a port",
        ", 10.0.0.0/8, , MEMGATE_NO_PROXY must list",
        ", , missing.pem, MEMGATE_CA_FILE must name",
        ", , pom.xml, MEMGATE_CA_FILE must name"
    })
    void aWrongSettingIsNamedAndNotQuoted(String proxy, String noProxy, String caFile, String complaint) {
        assertThatThrownBy(() -> new OutboundHttp(
                        new OutboundSettings(proxy, Stream.ofNullable(noProxy).toList(), caFile)))
                .hasMessageStartingWith(complaint)
                .hasMessageNotContaining("hunter2");
    }
}
