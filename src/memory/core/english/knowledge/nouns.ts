// What is known about nouns and the words that narrow them.
import { wordMap, wordSet } from "./table.ts";

/** Properties, of which a thing has one value. "Its price" is still about the thing. */
export const ATTRIBUTES = wordSet(`
  name nickname surname title age birthday address email number extension price cost fee rate rent
  salary budget balance discount deadline expiry date time day timezone zone location venue status
  state stage level priority severity version size weight height length limit quota cap timeout
  threshold interval frequency count total headcount capacity color language currency type kind
  genre style format mode theme plan tier port password code pin id url domain branch region storage
  capital religion nationality occupation profession job role position sport field major goal target
  dose dosage score rank rating value amount method policy period duration term diet pronoun valuation
  revenue population category setting schedule handle username continent country city hometown
  headquarters provider carrier retention tongue hint`);

/** With one of these, any noun names a single thing. */
export const UNIQUENESS_WORDS = wordSet(
  "favorite main primary default current official prefer usual best top only",
);

/** People and things of which one has several: naming another replaces none. */
export const SEVERAL = wordSet(`
  friend child son daughter brother sister sibling cousin niece nephew aunt uncle grandchild grandson
  granddaughter grandmother grandfather parent colleague teammate classmate neighbor roommate client
  customer student patient member employee investor competitor supplier vendor sponsor contributor
  hobby interest skill pet dog cat project product feature dependency example option idea
  task issue bug problem concern reason subsidiary founder cofounder passion strength weakness`);

/** Roles that have one holder at a time, even when no "the" says so. */
export const OFFICES = wordSet(`
  ceo cto cfo coo cmo president chair head lead captain coach manager director owner mayor governor
  principal dean treasurer secretary editor supervisor maintainer on_call chief commander minister
  contact assignee`);

export const OCCUPATIONS = wordSet(`
  engineer developer programmer designer manager director analyst scientist researcher teacher
  professor lecturer nurse doctor dentist pharmacist vet lawyer paralegal accountant consultant
  architect chef cook waiter waitress barista bartender cashier driver pilot mechanic electrician
  plumber carpenter farmer journalist editor librarian student intern apprentice trainee assistant
  associate partner officer clerk receptionist recruiter salesperson therapist technician
  administrator coordinator specialist freelancer contractor lead head president vp ceo cto cfo coo cmo
  principal supervisor firefighter paramedic soldier banker midwife surgeon translator postdoc
  solicitor barrister judge tutor instructor coach trainer photographer artist musician writer reporter
  producer strategist marketer tester auditor actuary broker realtor agent guard cleaner builder baker
  butcher florist hairdresser paediatrician pediatrician psychologist physiotherapist resident fellow
  postman courier surveyor optician radiographer welder roofer painter decorator gardener joiner
  bricklayer tailor jeweller jeweler locksmith miner fisherman sailor policeman detective sergeant
  priest vicar pastor diplomat economist chemist biologist physicist geologist statistician
  psychiatrist anaesthetist caretaker janitor shopkeeper bookkeeper secretary actor dancer singer
  illustrator animator interpreter carer nanny childminder dietitian hygienist conductor`);

/** Before an occupation, these say that it is a job, and not a pastime. */
export const TRADES = wordSet("software data product project ux design sale market account staff");

export const PEOPLE = wordSet(`
  user we mother father wife husband spouse partner boyfriend girlfriend fiance baby client customer
  friend child son daughter brother sister cousin niece nephew aunt uncle grandmother grandfather
  colleague neighbor roommate manager reviewer patient student doctor teacher landlord dog cat`);

/** Who "we" are, or who is meant when a note leaves out its subject. */
export const SPEAKERS = wordSet("user we team");

/** Nouns that add little to what narrows them: "the billing service" is "billing". */
export const LIGHT_NOUNS = wordSet(`
  service application system project repository server tool platform pool cluster instance team
  company corp corporation inc ltd llc co gmbh plc group mr mrs ms professor meeting session plan
  tier account subscription membership support feature flag job process number worker time all count operation class course role`);

/** Nouns for the form that something takes: to hate tables is to hate table summaries. */
export const FORMS = wordSet(`
  summary answer response reply report update format style list layout mode theme output
  message note notify remind explain unit view interface support subscription membership
  account plan lens class lesson diet exam course`);

/** Words that tell one of several like things from the others, or one occasion from the others. */
export const DISTINGUISHING = wordSet(`
  production stage development test sandbox local remote work home office school admin anonymous guest personal business
  old former previous original backup secondary spare other next last first upstairs downstairs
  north south east west left right front back upper lower inner outer inside outside indoor outdoor internal external public
  private mobile desktop web free premium enterprise basic pro student senior junior child adult
  morning afternoon evening night overnight day daytime weekend weekday winter spring summer autumn
  vacation travel breakfast lunch dinner minimum maximum average middle maiden peak emergency small big`);

/** A stay this long is not a move. */
export const SHORT_SPANS = wordSet(
  "day night week weekend fortnight month vacation trip conference visit",
);

/** Words that put a statement in a closed period of somebody's past. */
export const LONG_AGO = wordSet("ago childhood formerly previously originally once young");

/** Places by size, the largest first. A name that is none of these is taken for a town. */
export const PLACE_SIZES = wordMap({
  continent: "africa antarctica asia europe oceania america scandinavia",
  country: "usa us uk england scotland wales britain holland korea uae states",
  province: `
    alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho
    illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada hampshire jersey carolina dakota ohio oklahoma
    oregon pennsylvania tennessee texas utah vermont virginia washington wisconsin wyoming ontario
    quebec alberta manitoba columbia queensland victoria tasmania bavaria catalonia tuscany yorkshire
    cornwall midwest county province state`,
  region: "region coast valley island countryside",
  town: "town city",
  district:
    "district neighborhood neighbourhood borough suburb quarter downtown area side village heights",
  street: "street road avenue lane drive boulevard square way crescent terrace",
  building: "building tower hall house block campus wing hotel center",
  room: "room floor suite desk",
});

export const YOUTH = wordSet(
  "child teenager teen student boy girl youth college school university",
);

/** What may stand before a name without being part of it: "competitor Zed". */
export const TITLES = wordSet(`
  competitor rival customer client vendor supplier partner startup company firm investor colleague
  friend neighbor project product service team doctor professor mr mrs ms coach manager aunt uncle
  cousin tenant patient student candidate`);

/** Properties that so many things have that "my number" need not be "my locker number". */
export const VAGUE_ATTRIBUTES = wordSet(
  "number name date time day size code id address password pin account",
);

/** Properties whose value is an adjective. Of any other, an adjective is only a remark. */
export const GRADED_ATTRIBUTES = wordSet(
  "status state level priority severity stage mode color setting theme tier",
);

/** Properties of which there can be several at a time. */
export const OPEN_ATTRIBUTES = wordSet("goal target policy plan language sport field role");

/** To be one "of" something is to be it of one thing, as a rule. */
export const AFFILIATIONS = wordSet(
  "citizen native resident national subsidiary division part member",
);

/** What one is "in" or "on" one of at a time. */
export const POSITIONS = wordSet(
  "floor room building plan tier version grade year level branch port visa shift tariff",
);

export function isKnownNoun(key: string): boolean {
  return [ATTRIBUTES, OFFICES, OCCUPATIONS, LIGHT_NOUNS, SEVERAL].some((table) => table.has(key));
}

export const FORMER = wordSet("old former previous original");

/** Nouns that only look like a form of a verb. */
export const NOT_VERBAL = wordSet(
  "evening meeting building setting rating wedding ceiling pudding opening",
);

/** Groups of which one can be a member of several. */
export const BODIES = wordSet(
  "committee board panel council jury commission taskforce club society",
);

/** Words that only bring in a value: "costs 5", "its price is 5" and "is down to 5" all say "is 5". */
export const MEASURING = wordSet(`
  user we be have cost charge price rate take last run live interval retention length duration
  threshold timeout requirement people meeting up down only all whole`);

export const PETS = wordSet(`
  dog cat puppy kitten hamster rabbit goldfish parrot budgie tortoise horse pony gerbil ferret`);

/** People, firms and things of which one has one at a time, until it is changed for another. */
export const ONE_AT_A_TIME = wordSet(`
  partner boyfriend girlfriend husband wife fiance fiancee landlord dentist doctor gp therapist
  accountant lawyer vet gym bank employer school provider supplier carrier insurer car van phone`);

/** Events after which things stay changed: "is 94,000 after the raise". */
export const TURNING_POINTS = wordSet(`
  raise rise increase cut reorg restructure layoff merger move redesign rebrand upgrade migration
  renewal promotion change switch refinance accident injury surgery diagnosis wedding divorce`);
