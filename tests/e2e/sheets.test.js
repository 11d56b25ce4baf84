import assert from "node:assert/strict";
import { test } from "node:test";
import { BRIEF, simulated } from "./support/cohorts.js";
import { visit } from "./support/visit.js";

const HORIZON = { "Read it as": "Status: survival" };

test("two time columns are paired, and each unclear status is asked about alone", async (t) => {
  const { app } = await visit(t);
  const columns = {
    status: (n) => (n % 2 ? "Dead" : ["Alive", "Alive with disease", "Lost"][n % 3]),
    days_to_death: (n) => (n % 2 ? 300 + 10 * n : "'--"),
    days_to_last_follow_up: (n) => (n % 2 ? 100 + n : 2000 + n),
  };
  await app.drop(simulated({ columns }));
  await app.set({ Outcome: "status", ...HORIZON, "“Alive with disease” means": "No event" });
  assert.match(await app.step("Question").innerText(), /not clear whether “Lost” of “status”/);

  await app.set({ "“Lost” means": "Leave" });
  const account = await app.page.getByTestId("follow-up").innerText();
  assert.match(account, /“days_to_death” with the event and “days_to_last_follow_up” without it/);
  assert.match(account, /6 samples with the status “Lost”/);
});

test("a second cohort is asked for its own unit", async (t) => {
  const { app } = await visit(t);
  const status = (n) => (n % 2 ? "Dead" : "Alive");
  await app.drop(simulated({ columns: { status, os_months: (n) => (n % 2 ? 10 + n : 70 + n) } }));
  await app.set({ Outcome: "status", ...HORIZON });
  await app.setOptions(BRIEF);
  await app.run();

  await app.drop(simulated({ columns: { status, time: (n) => (n % 2 ? 300 + n : 2000 + n) } }), "Use");
  assert.match(await app.step("Use").innerText(), /Give its unit/);
  await app.step("Use").getByLabel("Counted in").selectOption({ label: "days" });
  await app.idle();
  assert.match(await app.step("Use").innerText(), /The follow-up time was “time”, in days/);
});
