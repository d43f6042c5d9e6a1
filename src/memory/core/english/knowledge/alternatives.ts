// Words that exclude each other. Those between the same two bars agree.
import { alternatives, wordSet } from "./table.ts";

/** What a thing can be, one at a time, as in "is open", "has closed" or "we closed it". */
export const STATES = alternatives({
  health: `work up online green pass healthy fix resolve operational stable restore recover run fine
    back reachable succeed | fail break down take_down offline red unhealthy crash flaky unstable unreachable degrade
    leak faulty damage`,
  power:
    "enable on live active activate reactivate resume restart reinstate restore | disable take_down off inactive deactivate suspend pause",
  door: "open reopen unresolved | close resolve fix merge finish do",
  progress: `pending underway ongoing in_review outstanding await wait draft todo development
    process open unresolved construction negotiation queue |
    finish do deliver ship merge publish release approve sign launch live resolve submit send accept grant fill award |
    cancel abandon reject decline deny withdraw | pause`,
  blockage: "block stick | unblock resolve finish merge do",
  timing: "on_track | delay late overdue",
  supply:
    "available restock vacant free back | sold_out unavailable occupy fill book busy discontinue",
  fullness: "full | empty",
  access: "public | private privately",
  lock: "lock freeze | unlock unfreeze",
  demand: "need mandatory compulsory | optional",
  permission: "allow | forbid ban prohibit block",
  payment: "pay settle refund | unpaid overdue outstanding",
  validity: "valid active renew | expire revoke lapse invalid cancel",
  maturity: "alpha | beta preview | stable ga available | deprecate",
  marriage: "single | date engage | marry remarry | divorce separate widow",
  livelihood: "employ hire work | unemployed jobless | retire",
  career: "in_work | retire",
  pregnancy: "pregnant expect | give_birth",
  life: "alive | dead die",
  wellness: "sick injure sore | well healthy recover better heal back",
  presence: "miss lose | find",
  profit: "profitable profit | unprofitable loss",
  hours: "full_time | part_time",
  workplace: "remote remotely | hybrid | in_person onsite",
  sale: "sale market | sell sold_out",
  shipping: "transit dispatch | arrive deliver",
  custody: "hospital hospitalize admit | discharge",
});

/** Values of which one is chosen at a time, wherever they stand in a statement. */
export const OPTIONS = alternatives({
  color: `red | orange | yellow | green | blue navy | purple violet | pink | brown | black | white |
    gray silver | gold | teal | beige | blonde blond | coral | cream | maroon burgundy | turquoise`,
  shade: "dark | light",
  length: `short brief concise terse succinct shorter quick |
    long detail verbose lengthy thorough longer elaborate comprehensive`,
  tone: "formal professional | casual informal relax",
  layout: "list | paragraph narrative | table | chart graph diagram",
  indentation: "tab | space",
  quotes: "single | double",
  measures: "metric kilometer kilometre km kilogram kg | imperial mile pound",
  degrees: "celsius centigrade | fahrenheit",
  daytime: "morning early | afternoon | evening night late",
  season: "spring | summer | autumn fall | winter",
  period: "hourly | daily nightly | weekly | fortnightly biweekly | monthly | quarterly | yearly",
  channel: "email | phone call | text sms | chat | post mail letter | video | in_person",
  seat: "window | aisle",
  drink: "tea | coffee",
  pet: "cat | dog",
  transport:
    "car drive | bus | train rail | bike cycle | walk foot | plane fly | tram | subway metro",
  payment: "cash | card | check cheque | transfer",
  hand: "left | right",
  compass: "north | south | east | west",
  size: "small | medium | big",
  rank: "low minor | medium moderate | high major | critical urgent",
  skill: "beginner novice | intermediate | advance expert fluent",
  seniority: "junior | senior | staff | principal",
  tier: "free | basic starter | standard | plus | pro | premium | business | enterprise",
  diet: "vegan | vegetarian | pescatarian | omnivore",
  faith:
    "christian catholic protestant | muslim | jewish | hindu | buddhist | sikh | atheist agnostic",
  kin: `brother sister sibling | cousin | mother father parent | son daughter child | aunt uncle |
    niece nephew | wife husband spouse | boyfriend girlfriend | grandmother grandfather`,
  workplace: "remote remotely home | hybrid | office in_person onsite",
  heat: "mild | spicy hot",
  medium: "paper print printed paperback hardback | digital electronic ebook paperless",
  company: "alone solo | group together",
  sex: "male | female",
  hours: "full_time | part_time",
  truth: "true yes on enable | false off disable",
  visibility: "public | private",
  currency: "dollar usd | euro eur | pound gbp sterling | yen",
  language: `english | french | german | spanish | italian | portuguese | dutch | swedish | polish |
    russian | turkish | arabic | hindi | chinese mandarin | japanese | korean | greek`,
});

/** Choices about how a thing is to be done: to want one option is to give up the other. */
export const STYLES = wordSet(
  "shade length tone layout indentation quotes measures degrees seat currency language",
);

/** Choices whose options say when, so that two of them are often two occasions. */
export const OCCASIONS = wordSet("daytime season workplace");

/** Choices whose options, said of one thing, can be true together: big for a cat, small for a dog. */
export const MATTERS_OF_DEGREE = wordSet(
  "size compass length tone skill transport pet drink daytime language",
);

/** Choices in which to take up one option is seldom to give up another. */
export const COMBINABLE = wordSet("drink color pet season kin");

/** States that wait for something to happen. */
export const UNSETTLED = wordSet(`
  pending underway ongoing in_review outstanding await wait draft process open unresolved block stick
  fail break down offline leak faulty sick injure miss unpaid overdue delay pause
  beta expire lag transit recruit strike force effect suspend sold_out unavailable construction
  vacant lock freeze negotiation queue hospital provisional temporary interim`);

/** Well-known products that do one job, by the words for that job. To switch to one is to leave another. */
export const PRODUCTS = alternatives({
  "laptop computer": "linux ubuntu debian fedora | windows | macos mac macbook",
  phone: "android pixel galaxy oneplus | ios iphone ipad",
  browser: "chrome | firefox | safari | brave | edge | arc | opera | vivaldi",
  "editor code": "vim neovim | emacs | vscode vs | intellij pycharm | sublime | cursor | zed",
  "chat message": "slack | discord | teams | mattermost",
  note: "notion | obsidian | evernote | onenote | logseq | joplin",
  "task ticket issue": "jira | trello | asana | linear | clickup | todoist",
  "code repository": "github | gitlab | bitbucket",
  "ci pipeline build": "jenkins | circleci | travis | buildkite | actions | teamcity",
  email: "gmail | outlook hotmail | fastmail | proton protonmail",
  music: "spotify | tidal | deezer | qobuz | apple",
  host: "aws | azure | gcp | heroku | render | vercel | netlify | digitalocean | hetzner",
  database: "postgres postgresql | mysql mariadb | sqlite | mongodb | dynamodb",
  framework: "react | vue | angular | svelte",
  "package manager": "npm | pnpm | yarn | bun",
  test: "jest | vitest | mocha",
  bundler: "webpack | vite | rollup | esbuild",
  design: "figma | sketch | penpot",
  payment: "paypal | stripe | adyen | braintree",
  "password manager": "lastpass | bitwarden | 1password | dashlane | keepass",
  "bank account": "monzo | starling | barclays | hsbc | lloyds | natwest | santander | chase",
  "phone plan number carrier": "vodafone | giffgaff | o2 | ee | verizon",
  "grocery shop": "tesco | aldi | lidl | asda | waitrose | morrisons | walmart | kroger",
  // These have no rival here, but to "move to" one is not to go anywhere either.
  other: "zoom netflix kubernetes docker python rust typescript javascript kotlin",
});

/** Prepositions that put one thing on two sides of another. */
export const SIDES = alternatives({
  side: "before | after | inside | outside | with | without | above over | below under | to | from",
});
