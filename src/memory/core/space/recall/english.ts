const words = (text: string): string[] => text.trim().split(/\s+/);

/** Words that a question is made of, whatever it is about. */
export const FUNCTION_WORDS = new Set(
  words(`
  a about after again all also am an and any anything are as at be because been before being between
  both but by can could did do does doing done during each ever few for from had has have having he
  her here hers him his how i if in into is it its just many me mine more most much my myself no nor
  not of off on once only or other our ours out over please same shall she should so some something
  such than that the their theirs them then there these they this those through to too under until
  up us very was we were what when where whether which while who whom whose why will with would you
  your yours know mention mentioned recall remember remind tell
`),
);

export const FIRST_PERSON = new Set(words("i me my mine myself"));

/** Words that make a question one about the user. "Me" is not one, because of "tell me". */
export const ASKER = new Set(words("i my mine myself user"));

/** "User moved to York" replaces "User lives in Leeds", so it must answer the same question. As stems. */
export const ANSWERED_BY = new Map([["live", ["move", "reloc"]]]);

/** Forms that a stemmer cannot join, each group under its first word. */
export const IRREGULAR = new Map(
  words(`
  become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought
  catch,caught choose,chose,chosen come,came draw,drew,drawn drink,drank,drunk drive,drove,driven
  eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found fly,flew,flown
  forget,forgot,forgotten freeze,froze,frozen get,got,gotten give,gave,given go,goes,went,gone
  grow,grew,grown hang,hung hear,heard hide,hid,hidden hold,held keep,kept know,knew,known lead,led
  learn,learnt leave,left lend,lent lose,lost make,made mean,meant meet,met pay,paid
  ride,rode,ridden run,ran say,said see,saw,seen seek,sought sell,sold send,sent shoot,shot
  show,shown sing,sang,sung sit,sat sleep,slept speak,spoke,spoken spend,spent stand,stood
  steal,stole,stolen swim,swam,swum take,took,taken teach,taught tell,told think,thought
  throw,threw,thrown understand,understood wake,woke,woken wear,wore,worn win,won
  write,wrote,written child,children foot,feet knife,knives man,men mouse,mice person,people
  shelf,shelves tooth,teeth wife,wives woman,women
  anxious,anxiety asthma,asthmatic marry,marriage
  2,two 3,three 4,four 5,five 6,six 7,seven 8,eight 9,nine 10,ten 11,eleven 12,twelve
`).flatMap((group) => {
    const [base = "", ...forms] = group.split(",");
    return forms.map((form) => [form, base] as const);
  }),
);
