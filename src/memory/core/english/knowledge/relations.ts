// What is known about verbs that state how things are.
import { wordMap, wordSet } from "./table.ts";

/** Relations that hold one value at a time, by the prepositions that bring it in ("-" for none). */
export const SINGLE_VALUED = wordMap({
  "in at on": `live locate base headquarters sit stay host store deploy keep park house hold schedule
    bear die bury found grow_up`,
  "at for in": "work",
  "by at": "employ",
  "at in": "enroll enrol",
  at: "study intern",
  "in with": "write implement build code",
  in: "major bill price denominate",
  on: "run listen",
  to: "marry engage report assign set default belong point pin",
  "with at": "bank insure",
  "with to": "register",
  for: "play",
  by: "own manage lead head chair power supervise coach",
  under: "license",
  from: "come come_from",
  "-": "cost weigh earn name go_by",
});

export function holdsOneValue(relation: string, slot: string): boolean {
  const slots = SINGLE_VALUED.get(relation)?.split(" ");
  return slots?.includes(slot || "-") ?? false;
}

/** Relations that hold any number of values, so that a new one says nothing against the others. */
export const MANY_VALUED = wordSet(`
  like hate want need have own use know speak play eat drink read watch listen visit support offer
  sell buy make build write teach study learn collect wear take go do try see meet follow include
  contain integrate accept provide ship serve cover handle allow practice practise grow cook
  bake ride volunteer help work collaborate partner compete invest donate subscribe attend travel
  call talk send receive get give keep carry stock publish produce create develop maintain review
  mentor manage lead rely depend import export expose log track monitor test check connect sync
  operate deliver feature star appear perform sing paint draw run train shop order recommend admire
  trust miss avoid fear hold win contribute sponsor fund border treat cause affect block
  allergic intolerant sensitive afraid interest good bad great fluent certify skill experience
  familiar compatible available responsible friend proficient qualify involve passionate excite
  worry curious open close popular active present translate list mention discuss ask suffer
  root cheer believe care look apply interview hire add release launch remember understand
  drive represent forward route post reply answer respond explain notify remind charge`);

/** Facts of origin, which stay as they are whatever the tense. */
export const ORIGINS = wordSet(`
  bear die bury found create develop invent design build write compose direct produce
  perform publish release make manufacture discover paint record educate install form launch
  incorporate grow_up premiere premier debut originate compile`);

/** What a person feels or knows. It outlasts having, using or leaving the thing. */
export const ATTITUDES = wordSet(`
  like prefer want know miss remember admire recommend interest afraid allergic familiar
  understand trust need`);
export const TASTES = wordSet("like prefer want");

/** Verbs that say the opposite of another. */
export const NEGATIVES = wordMap({
  like: "hate tire_of",
  have: "lack",
  include: "exclude omit",
  trust: "distrust mistrust",
  agree: "disagree",
  allow: "forbid prohibit ban disallow",
  work: "unemployed jobless",
});

/** To deny the first is to deny the others too: "does not like X" also denies "prefers X". */
export const ENTAILED: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    like: wordSet("prefer want"),
    want: wordSet("prefer"),
    use: wordSet("run host store rely deploy build power write prefer go_by"),
    have: wordSet("own drive keep offer include"),
    own: wordSet("have drive"),
    work: wordSet("employ"),
    employ: wordSet("work"),
    live: wordSet("base"),
    offer: wordSet("have provide sell"),
    support: wordSet("run"),
    need: wordSet("use wear take"),
    go: wordSet("attend"),
    do: wordSet("work"),
    accept: wordSet("take"),
    take: wordSet("accept"),
  }),
);

/** Verbs whose time or date is the very thing that they state. */
export const SCHEDULING = wordSet(`
  be due start end finish open close expire renew run schedule meet happen occur leave depart arrive
  land launch ship release hold set plan book wake bear die found cut go fall reset`);

/** The noun for what a verb states: "it costs 5" gives its price. */
export const ATTRIBUTE_OF = wordMap({
  price: "cost charge",
  weight: "weigh",
  salary: "earn make",
  deadline: "due",
  manager: "report",
  name: "name go_by spell",
  expiry: "expire",
  storage: "store",
  spouse: "marry",
  employer: "employ",
  assignee: "assign",
  headquarters: "headquarters",
});

/** The role that a verb gives its subject over its object, which has one such holder. */
export const ROLE_OF = wordMap({
  lead: "lead head run",
  manager: "manage",
  owner: "own",
  chair: "chair",
  coach: "coach",
  supervisor: "supervise",
  maintainer: "maintain",
  captain: "captain",
  handler: "handle responsible",
});

/** Relations that hold both ways. */
export const MUTUAL = wordSet(
  "marry engage date divorce break_up separate split friend border meet relate",
);

/** With these, "for a week" says how long something lasts, and so that it will pass. */
export const STAYING = wordSet(
  "be stay live work move go close shut_down disable pause switch use",
);

/** Relations that answer the same question as another. */
export const EQUIVALENT_RELATIONS = wordMap({
  be: "locate base headquarters sit set schedule hold keep",
  work: "employ",
  host: "deploy",
  write: "implement",
});

/** Verbs that add nothing to their preposition or their noun: "is located in", "is called". */
export const LINKING = wordSet("be have name");

/** What happens on several days of the week, so that another day replaces none. */
export const RECURRING = wordSet("open close run meet go");

/** Relations that hold one value only as a rule, so that it takes a word of change to be sure. */
export const MOSTLY_SINGLE = wordSet("run build belong register play deploy study");

/** Relations that hold one name, but any number of ordinary things: "is stored in boxes". */
export const LOOSELY_SINGLE = wordSet("work study host store keep hold report listen");

/** Relations in which "in" brings in a place, and nothing else. */
export const RESIDING = wordSet("live locate base headquarters");

/** Relations to a range of things, so that "offers 3 sizes" need not replace "offers 5". */
export const OFFERING = wordSet("like support offer sell accept include know stock");

/** Events that happen once to their subject, in one place and at one time. */
export const ONCE_ONLY = wordSet("bear die bury found invent incorporate grow_up");

/** Beside the choices and the relations with one value, what "dropped X" or "quit X" ends. */
export const HABITS = wordSet(`
  have be support offer play eat do sell include accept go run provide follow coach teach smoke rent
  learn read watch maintain own lead manage chair practice practise write sing volunteer train ride`);

/** Relations to a product that say that it is in use. */
export const USING = wordSet("use be run host deploy store keep build make bank shop listen come");

/** Relations that cannot outlast their object. */
export const DEPENDING = wordSet(`
  have own use work live marry subscribe attend run host play sing volunteer teach study train bank
  belong coach manage lead chair`);

/** In the past or the perfect, these still tell of a state and not of an event. */
export const STATIVE = wordSet("be have live work");

/** The other verbs in which an earlier value of a relation may have been told. */
export const RESTATED: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    live: wordSet("move base"),
    be: wordSet("move locate base switch"),
    use: wordSet("switch"),
    prefer: wordSet("want"),
    want: wordSet("prefer"),
    work: wordSet("employ"),
  }),
);

/** What cannot be so, by the states and the events that rule it out. Each is a verb with its noun. */
export const EXCLUDED = wordMap({
  "eat_meat eat_chicken eat_beef eat_fish": "be_vegetarian",
  "eat_meat eat_chicken eat_beef eat_fish eat_egg eat_cheese eat_dairy": "be_vegan",
  "drink_alcohol drink_wine drink_beer": "be_teetotal",
  "have_girlfriend have_boyfriend": "be_single",
  "have_dog have_cat have_puppy have_kitten have_rabbit": "no_have_pet",
  "be_hunt look_job search_job be_unemployed": "accept_offer accept_job land_job start_job get_job",
  learn_drive: "pass_drive_test",
  "be_student be_university be_college be_undergraduate": "graduate",
  "be_pregnant expect_baby": "baby_arrive baby_bear twin_arrive twin_bear",
  marry: "divorce_finalise divorce_finalize divorce_come finalise_divorce finalize_divorce",
  "rent_apartment rent_house rent_room rent_home": "buy_house buy_apartment buy_home buy_place",
});

/** Relations that say where a thing is kept, or who looks after it. */
export const HOUSING = wordSet("keep manage handle track serve send insure process");

/** What one does at one place or firm as a rule, so that "now teaches at Y" ends "teaches at X". */
export const FREQUENTING = wordSet("teach train rehearse meet shop practice practise worship get");

/** These make a clause only an idea, but state a fact about a thing: "worries about cost". */
export const SUPPOSING_A_CLAUSE = wordSet("worry fear argue joke hear believe expect");
