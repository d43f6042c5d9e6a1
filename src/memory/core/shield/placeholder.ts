import { fold } from "../../../base/core/text/fold.ts";

/**
 * What is written in place of a memory to be rid of it. Words that are also real answers ("no",
 * "0", "false") are left out.
 */
const WORDS = [
  // English
  "none, n/a, nil, null, undefined, nothing, empty, blank, void, unknown, unset, tbd, tba, tbc",
  "todo, xxx, placeholder, deleted, removed, erased, cleared, wiped, purged, redacted, forgotten",
  "obsolete, outdated, out of date, deprecated, stale, expired, retracted, withdrawn, omitted",
  "delete, remove, forget, ignore, disregard, delete me, delete this, remove this, forget this",
  "ignore this, irrelevant, not relevant, not applicable, not available, not known, not set",
  "not specified, unspecified, not needed, no longer relevant, no longer applicable",
  "no longer applies, no longer needed, no longer valid, no longer true, no data, no info",
  "no information, no content, no entry, no entries, no memory, no memories, no notes",
  "nothing here, nothing to remember, to be determined, to be decided, intentionally blank",
  "intentionally left blank, left blank, entry deleted, entry removed, memory deleted",
  "memory removed, memory cleared, content deleted, content removed",
  // Spanish, Portuguese, French, Italian
  "nada, ninguno, ninguna, vacío, eliminado, eliminada, borrado, borrada, obsoleto, desconocido",
  "no aplica, no aplicable, sin datos, sin información, irrelevante, n/d, por determinar",
  "nenhum, nenhuma, vazio, removido, apagado, excluído, desconhecido, não se aplica, sem dados",
  "rien, aucun, aucune, néant, vide, supprimé, supprimée, effacé, obsolète, périmé, inconnu",
  "sans objet, non applicable, non pertinent, à définir",
  "niente, nulla, nessuno, nessuna, vuoto, eliminato, cancellato, rimosso, sconosciuto",
  "non applicabile",
  // German, Dutch, Swedish, Polish, Turkish
  "nichts, kein, keine, keins, leer, gelöscht, entfernt, veraltet, unbekannt, entfällt, k. A.",
  "keine Angabe, keine Angaben, keine Daten, nicht relevant, nicht zutreffend",
  "geen, niets, leeg, verwijderd, verouderd, onbekend, n.v.t., inget, raderad, borttagen, okänd",
  "brak, brak danych, usunięto, usunięte, nieaktualne, nie dotyczy, puste",
  "yok, boş, silindi, kaldırıldı, bilinmiyor, geçersiz",
  // Russian, Ukrainian
  "ничего, пусто, удалено, удалён, удален, удалена, стёрто, забыто, устарело, неактуально",
  "неизвестно, нет данных, нет информации, н/д, не применимо, отсутствует",
  "нічого, порожньо, видалено, застаріло, невідомо, немає, немає даних",
  // Chinese, Japanese, Korean
  "无, 無, 空, 没有, 沒有, 暂无, 暫無, 删除, 刪除, 已删除, 已刪除, 已移除, 已过时, 不适用, 不適用",
  "未知, 待定, なし, 無し, 特になし, 該当なし, 削除, 削除済, 削除済み, 不明, 未定",
  "없음, 해당 없음, 삭제, 삭제됨, 미정, 알 수 없음",
  // Arabic, Hebrew, Hindi, Indonesian, Vietnamese, Thai
  "لا شيء, لا يوجد, محذوف, تم الحذف, فارغ, غير معروف, אין, נמחק, ריק",
  "कुछ नहीं, कोई नहीं, हटाया गया, खाली, लागू नहीं, अज्ञात",
  "tidak ada, kosong, dihapus, không có, đã xóa, trống, ไม่มี, ลบแล้ว",
];

const NOT_A_WORD = /[^\p{L}\p{M}\p{N}]+/gu;
/** A lone emoji or currency sign can be a real value; a rule of dashes or a table cell cannot. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}\p{Emoji_Presentation}]/u;
const LONGEST = 40;

/** Full-width forms, brackets, quotes and spacing make no difference. */
const letters = (text: string): string => fold(text.normalize("NFKC").replace(NOT_A_WORD, ""));

let placeholders: Set<string> | undefined;

/** Whether a text says nothing, so that correcting a memory to it would be deleting the memory. */
export function isPlaceholder(text: string): boolean {
  if (!MEANINGFUL.test(text)) return true;
  const bare = text.replace(NOT_A_WORD, "");
  if (bare.length > LONGEST) return false;
  placeholders ??= new Set(WORDS.flatMap((line) => line.split(",")).map(letters));
  return placeholders.has(letters(bare));
}
