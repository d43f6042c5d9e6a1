export interface Language {
  readonly loaded: true;
}
export async function loadLanguage(): Promise<Language> {
  return { loaded: true };
}
