class DistinctHitsTest {
    private static final String FACT = "The staging port is 8443.";
    private static final String NEWER = "Since Monday the staging gateway has moved to port 9443, behind the new proxy.";

    @ParameterizedTest
    @CsvSource({"local, 9", "default, 9", "default, 16"})
    void copiesTakeOnePlaceAndOnlyTheOneShownCountsAsReceived(String store, int copies) {
        Agent agent = agent(store);
        List<String> ids = IntStream.range(0, copies).mapToObj(i -> agent.append(Agent.REPOSITORY, "copy" + i, i % 2 == 0 ? FACT : "the staging  port is 8443.")).toList();
        ids.forEach(agent::delivered);
        agent.delivered(agent.save(Agent.REPOSITORY, NEWER));

        assertThat(search(agent, "staging port is 8443")).satisfiesExactly(
                first -> assertThat(first).isEqualToIgnoringCase(FACT),
                second -> assertThat(second).isEqualTo(NEWER));
    }
}
