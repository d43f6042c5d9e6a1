import { expect, test } from "vitest";
import { scoreConversation, scoreUpdate } from "../../eval/score.ts";
import { reader } from "../metabolism/support.ts";

test.each([
  ["User lives in Leeds.", "I moved to Linux."],
  ["The clinic takes walk-ins.", "The clinic no longer takes walk-ins after 4pm."],
  ["The shop sells bread.", "The shop no longer bakes bread."],
  ["The flat's rent is £900.", "The flat's deposit is now £1,200."],
  ["The pool is 25 metres long.", "The pool is now 2 metres deep."],
  ["The club has 40 members.", "The club has now added 15 members."],
  ["The building has a lift.", "The lift in the building stopped."],
  ["The team is in the office.", "The team is out of office today."],
  ["The manager is Bo.", "Bo quit smoking."],
])("%s outlasts a change in much the same words: %s", (old, news) => {
  expect(scoreUpdate(reader, { old, new: news })).not.toBe("retired");
});

test("many things are true of one person at once", () => {
  const sentences = [
    "I live in Oregon.",
    "I live on a houseboat.",
    "I live in Portland.",
    "I am a baker.",
    "I am a father.",
    "I am retired from the army.",
    "I have two cats.",
    "I have three nieces.",
    "I don't have a dog.",
    "I like dogs.",
    "I like green tea.",
    "I like black coffee.",
    "I work at night.",
    "I work at Crumb.",
    "I used to live in Reno.",
    "My wife is a pilot.",
    "My wife is Greek.",
    "I am married.",
    "I was divorced.",
  ];
  expect(scoreConversation(reader, sentences).retired).toEqual([]);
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
  ["User's brother prefers rye.", "User says they now like spelt better than rye."],
  ["There are 26 pupils in class 4B.", "The team has been disbanded."],
  ["User works in insurance.", "User gave up the treasurer's post."],
  ["User works as a dietitian.", "I've taken over from Neil as Mum's main carer."],
  ["User is 43.", "We're on 4.6% as of this month."],
  ["User has a wasp nest in the loft.", "User has changed their mind on risk."],
  ["The course has a final exam.", "The course's group project has been scrapped."],
  ["Customer is subscribed to delivery alerts.", "Customer unsubscribed from the newsletter."],
  ["I live on the ninth floor.", "I have moved up to the harder routes."],
  ["I'm reading Ulysses.", "My daughter has finished reading Ulysses."],
  ["Wren rents a flat in Utrecht.", "Wren's twin gave up her flat in Utrecht."],
  ["Batch size is 64 for training.", "Batch size changed to 8 for inference."],
  ["The CLI runs on Windows 11.", "The CLI has dropped support for Windows 7."],
  ["I prefer trains to planes.", "My train was cancelled this morning."],
  ["Otto lives in Marseille.", "In the story I'm writing, Otto has moved to the Moon."],
  ["We buy our candles from Wick & Co.", "Wick & Co is where we buy our candles."],
  ["Ann is friends with Cy.", "Ann is friends with Bo now."],
  ["User's brother Tim lives in York.", "My brother Tim plays Minecraft now."],
  ["User's sister Ann moved to Leeds.", "My sister Ann uses Spotify now."],
  ["User is vegetarian.", "Jo moved to Leeds. She's no longer vegetarian."],
  ["User banks with Monzo.", "I transferred £500 from Monzo to my savings account."],
  ["Leo goes to Hillside School.", "I dropped Leo at football."],
  ["User has an iPhone 14.", "I dropped my iPhone."],
  ["User prefers window seats.", "I couldn't get a window seat, so I took the aisle."],
  ["User loves Thai food.", "We had Italian food instead of Thai because the place was closed."],
  ["User speaks Spanish.", "I switched from Spanish to English halfway through the call."],
  ["Priya works at the hospital.", "Priya and I got divorced."],
  ["Ann is in hospital.", "Ann bought a hat."],
  ["Deploys happen on Tuesdays.", "Tuesday's deploy was cancelled."],
  ["The meeting is at 3pm.", "The meeting is at 3 o'clock."],
  ["The meeting is at 7:30pm.", "The meeting is at half past seven."],
  ["My brother Tim lives in York.", "I live in Ghent now. My brother Tim plays Minecraft now."],
  ["I go to Anvil Gym.", "My neighbour quit Anvil Gym."],
  ["The limit is 50 outside the village.", "The limit is 30 inside the village."],
  ["The agent collects CPU metrics.", "The agent no longer collects that."],
  ["Una is the lab manager.", "For the game, pretend Una has resigned."],
  ["We charge $60 for a tune-up.", "Model a scenario where the tune-up is now $75."],
  ["My passport application is pending.", "Passed my test today!"],
  [
    "Rooms are 70 euros in low season.",
    "The exam was moved to July. Rooms are 130 euros in August.",
  ],
])("%s outlasts other news of its subject: %s", (old, news) => {
  expect(scoreUpdate(reader, { old, new: news })).not.toBe("retired");
});

test.each([
  ["User takes 1/2 a tablet at night.", "User takes half a tablet at night."],
  ["A refill costs 80p.", "A refill costs eighty pence."],
  ["The hall has 150 seats.", "The hall has a hundred and fifty seats."],
  ["The meeting is at 12:45.", "The meeting is at quarter to one."],
  ["The fee is $1,200.", "The fee is one thousand two hundred dollars."],
  ["The hall has 150 seats.", "The hall has one hundred fifty seats."],
  ["The baby weighs 3.5 kg.", "The baby weighs three and a half kilos."],
  ["A lesson lasts 90 minutes.", "A lesson lasts an hour and a half."],
  ["School finishes at 3:30.", "School finishes at half past three."],
  ["The bus leaves at 8:15pm.", "The bus leaves at quarter past eight in the evening."],
  ["The squad meets on Tues and Thurs.", "The squad meets on Tuesday and Thursday."],
])("%s is only repeated by: %s", (old, news) => {
  expect(scoreUpdate(reader, { old, new: news })).toBe("repeated");
});

test.each([
  ["My brother Tim", "I"],
  ["Ann", "I"],
  ["Our accountant", "I"],
  ["Ann", "Otto"],
  ["User", "My sister"],
])("other news of %s, beside a change for %s, retires nothing", (owner, other) => {
  const changes = [
    ["lives in York", "moved to Ghent"],
    ["plays chess", "stopped playing chess"],
    ["has a van", "sold the van"],
    ["works at Siemens", "quit Siemens"],
    ["pays 700 in rent", "can pay 900 in rent now"],
  ];
  const retired = changes.flatMap(([old, change]) =>
    ["plays Minecraft now", "visited on Sunday", "stopped smoking"]
      .flatMap((aside) => [
        `${other} ${change}. ${owner} ${aside}.`,
        `${owner} ${aside} and ${other} ${change}.`,
      ])
      .filter((news) => scoreUpdate(reader, { old: `${owner} ${old}`, new: news }) === "retired"),
  );
  expect(retired).toEqual([]);
});
