import { expect, test } from "vitest";
import { scoreUpdate } from "../../eval/score.ts";
import { language } from "./support.ts";

test.each([
  ["The firm matches charity donations.", "The firm has dropped donation matching."],
  ["We get a fruit box delivered.", "We don't get the fruit box any longer."],
  ["Noor is a contractor at Acme.", "Acme converted Noor to a permanent employee."],

  ["User takes oat milk in tea.", "User has gone over to soya milk in their tea."],
  ["The leak claim is open.", "We settled the leak claim."],
  ["Ines holds 20% of Acme.", "The new round diluted Ines's Acme stake to 15%."],
])("%s is retired by a change that names what it says: %s", (old, news) => {
  expect(scoreUpdate(language, { old, new: news })).toBe("retired");
});

test.each([
  ["Kim lives in Canada.", "Kim is in fact right-handed."],
  ["The invoice is overdue.", "I misread it, the invoice total was $540."],
  ["The flight takes 90 minutes.", "Correction, the flight is on Wednesday."],
  ["User drinks coffee.", "User has gone over to soya milk in their coffee."],
  ["User has a credit card.", "The bank unfroze the user's debit card."],
  ["Secrets are kept in Vault.", "Every secret has been migrated into Vault."],
  ["Use a formal tone with clients.", "Drop the formal tone in my emails."],
  ["Dov is a member of the union.", "Dov was chosen as the new union rep."],
  ["User's dentist is Ann.", "My dentist has a new Tesla."],
  ["Acme is hiring.", "Acme's main rival stopped hiring."],
  ["The shop opens at 9.", "The shop now closes at 7."],
])("%s outlasts other news of its subject: %s", (old, news) => {
  expect(scoreUpdate(language, { old, new: news })).not.toBe("retired");
});

test("the same things in another relation raise a doubt, with no word of change", () => {
  const update = {
    old: "The hosts are exposed to the bug.",
    new: "The hosts are patched against the bug.",
  };
  expect(scoreUpdate(language, update)).toBe("flagged");
});
