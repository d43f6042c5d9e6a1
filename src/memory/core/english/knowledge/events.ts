// What is known about verbs that change how things are.
import { wordMap, wordSet } from "./table.ts";

/** Before another verb, these say that it has stopped, started or goes on. */
export const ASPECTS = wordMap({
  stop: "stop quit cease discontinue",
  start: "start resume switch",
  continue: "continue keep",
});

/** Verbs that give something a new value, after "to", by the sort of value. */
export const SHIFTS = wordMap({
  place: "move transfer emigrate shift",
  choice:
    "switch migrate change reformat convert swap port upgrade downgrade update revert transition rewrite rebuild pin escalate relicense",
  amount: `increase up decrease raise lower drop cut rise fall grow shrink bump scale double halve jump
    climb extend shorten adjust set reset revise correct cap trim slash boost expand lengthen`,
  time: "push postpone rebook rearrange reschedule delay slip defer",
  role: "promote demote",
  holder: "reassign hand_over pass",
  name: "rename rebrand",
});
/** The shifts whose new value can follow another preposition. */
export const TARGET_SLOTS = wordMap({
  in: "rewrite rebuild",
  for: "reschedule",
  at: "cap set pin",
  under: "relicense",
});
export type Shift = NonNullable<ReturnType<typeof SHIFTS.get>>;

/** The relations whose value a shift of each sort replaces, when the value is no quantity. */
export const SHIFTED: Readonly<Record<Shift, ReadonlySet<string>>> = {
  place: wordSet("be live locate base headquarters sit host store run deploy hold keep stay park"),
  choice: wordSet(
    "be host store run deploy write build implement bank power set insure license bill",
  ),
  amount: wordSet("be set"),
  time: wordSet("be due schedule"),
  role: wordSet("be"),
  holder: wordSet("be assign own manage lead report"),
  name: wordSet("name be"),
};

/** Relations that a switch may have ended, though they can hold several values. */
export const CHOICES = wordSet(
  "use prefer drive take drink work study attend subscribe pay rely wear commute",
);

/** Stands for any relation but an attitude. */
export const ANY_RELATION = "*";

/** Verbs that end relations between their subject and their object. */
export const ENDINGS = wordMap({
  [ANY_RELATION]: `quit drop abandon ditch remove uninstall discontinue stop end terminate
    unsubscribe scrap retire delete withdraw deprecate revoke axe dump abolish eliminate rehome shelve`,
  "work employ be live study attend belong play teach lead manage volunteer rent serve sing coach":
    "leave fire discharge expel",
  "own lead manage maintain run handle chair": "hand_over",
  "have own drive ride use live hold lease keep": "sell donate",
  "write host publish maintain deploy": "shut_down",
  "train prepare run": "back_out",
  "have own lease borrow rent": "lose return",
  "have bank": "close deactivate",
  "study be prepare train learn revise": "pass",
  "have subscribe use pay attend hold be watch listen plan": "cancel",
  "owe have pay": "repay settle",
  "study attend be go enroll enrol": "graduate drop_out",
  "read write work study take train watch build learn do be renovate": "finish",
  "marry date engage live": "divorce break_up separate split",
  "have suffer": "recover heal",
  be: "back",
  "allergic have": "outgrow",
  "look search seek hunt": "find",
});

/** With no object, or with "job", these end whatever job their subject had. */
export const LEAVING_WORK = wordSet("quit fire retire leave lose");
export const JOBS = wordSet("job position role post employment company internship");

/** Verbs that begin a relation between their subject and their object. */
export const BEGINNINGS = wordMap({
  have: "buy adopt get",
  use: "install",
  work: "join hire",
  like: "warm_to",
  be: "become turn go",
});

/** Verbs that put somebody in a role. */
export const APPOINTING = wordSet(
  "appoint elect vote choose select pick announce confirm name hire promote make",
);
export const REPLACING = wordSet("replace succeed supersede swap rename");

/** Events after which nothing that was going on for their subject goes on. */
export const FINAL_EVENTS = wordMap({
  death: "die euthanize",
  closure: "shut_down dissolve liquidate disband fold",
  removal:
    "decommission demolish discontinue sunset delete cancel scrap retire destroy remove terminate revoke drop",
});

export const ACQUIRING = wordSet("acquire buy take_over absorb");
/** What an acquisition overtakes: a company's standing as its own business. */
export const INDEPENDENCE = wordSet(`
  raise fund fundraise valuation value independent independently standalone bootstrap
  seed series investor runway ipo privately startup back`);

/** Verbs whose subject takes a role from somebody else. */
export const SUCCEEDING = wordSet("take_over replace succeed");
export const TAKING_A_JOB = wordSet("have get take start accept land find");

/** Endings that need no object: "graduated" ends "studies at X", whatever X is. */
export const ENDS_BY_ITSELF = wordSet("graduate drop_out divorce break_up separate");

/** "Is leaving" tells of what is to come. */
export const DEPARTING = wordSet("leave quit retire join shut_down");

/** After these a noun is a name or a title, as in "was elected mayor". */
export const NAMING = wordSet("name call appoint elect make rename spell");

/** In an order, verbs that say nothing themselves: "give me tables" asks for tables. */
export const LIGHT_ORDERS = wordSet("use give send include add put show do want");

export const DWELLINGS = wordSet("place home apartment house cottage bungalow studio farm");

/** What follows "is" to say that somebody has had enough, by the verb that says the same. */
export const HAD_ENOUGH = wordMap({
  tire_of: "fed_up_with fed_up_of sick_of tired_of bored_of bored_with",
  quit: "done_with finished_with through_with",
  back: "back_from",
});

/** Endings that are done to somebody, so that it is the object who leaves. */
export const DISMISSING = wordSet("fire discharge expel");

/** Later in the same sentence, these take back what it began by saying: "left, then came back". */
export const UNDOING = wordSet("restart reopen rejoin restore reinstate revert undo back");

export const REMAKING = wordSet("rewrite rebuild port convert");

/** Verbs whose object is followed by what it has become: "painted the door red". */
export const RESTYLING = wordSet("make paint repaint dye turn");

/** Verbs after which a phrase names the other party, or what is had in exchange. */
export const EXCHANGING = wordSet("sell return donate swap replace give_birth");

export const CHANGING_FOR_ANOTHER = wordSet("change switch swap sell fire");
