package dev.memgate.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.testing.Gateway;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.DataAccessException;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

class FailureReportsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT nothing FROM nowhere                                     | internal
            SELECT 1 / 0                                                    | internal
            DO 'BEGIN RAISE USING ERRCODE = ''disk_full''; END'             | database_unavailable
            DO 'BEGIN RAISE USING ERRCODE = ''insufficient_privilege''; END' | database_unavailable
            """)
    void aWrongStatementIsNotReportedAsAnOutage(String sql, String code) {
        Mono<Void> statement =
                Gateway.shared().bean(DatabaseClient.class).sql(sql).then();

        assertThatThrownBy(statement::block)
                .isInstanceOfSatisfying(
                        DataAccessException.class,
                        failure -> assertThat(FailureReports.toProblem(failure, "id")
                                        .error()
                                        .code())
                                .isEqualTo(code));
    }
}
