package dev.memgate.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.memgate.memory.CallError;
import dev.memgate.memory.MetadataFilter;
import dev.memgate.memory.Problem;
import dev.memgate.pool.PoolSide;
import dev.memgate.pool.Sides;
import dev.memgate.pool.StoreNames;
import dev.memgate.testing.FakeUpstream;
import dev.memgate.testing.Gateway;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class StoresTest {

    private final Stores stores = Gateway.shared().bean(Stores.class);

    @Test
    void aConfiguredUpstreamGetsNewPoolsAndTheirCalls() {
        PoolSide side = Sides.fresh(
                UUID.randomUUID(), Gateway.shared().bean(StoreNames.class).forNewPool(StoreNames.DEFAULT));

        stores.reader(side).profile(side, MetadataFilter.NONE, List.of()).block();

        assertThat(FakeUpstream.shared().requests(side.namespace())).hasSize(1);
    }

    @Test
    void aPoolWhoseStoreHasLeftTheConfigurationFailsAndGoesNowhereElse() {
        PoolSide side = Sides.fresh(UUID.randomUUID(), "retired");

        List<Mono<?>> calls = List.of(
                stores.reader(side).profile(side, MetadataFilter.NONE, List.of()),
                stores.reader(side).parts(side, List.of("p1"), true),
                stores.writer(side).remove(side, List.of("p1")));

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::block)
                        .isInstanceOfSatisfying(
                                Problem.class,
                                problem -> assertThat(problem.error()).isEqualTo(CallError.STORE_NOT_CONFIGURED)));
        assertThat(FakeUpstream.shared().requests(side.namespace())).isEmpty();
    }
}
