import { BarChart } from "@mantine/charts";
import type { PoolHealth } from "@/api/schema";
import { number, shortNumber } from "@/ui/format";

/** The gateway counts by days in UTC. */
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export default function UseChart({ days }: { days: PoolHealth["days"] }) {
  return (
    <BarChart
      h={140}
      data={days}
      dataKey="day"
      series={[{ name: "recalls", label: "Notes recalled", color: "brand.5" }]}
      tickLine="none"
      textColor="var(--mantine-color-dimmed)"
      gridColor="var(--line)"
      valueFormatter={number}
      barProps={{ radius: [2, 2, 0, 0] }}
      xAxisProps={{ minTickGap: 40, tickFormatter: (date: string) => day.format(new Date(date)) }}
      yAxisProps={{ width: 32, allowDecimals: false, tickCount: 3, tickFormatter: shortNumber }}
      tooltipProps={{ labelFormatter: (date: unknown) => typeof date === "string" && day.format(new Date(date)) }}
    />
  );
}
