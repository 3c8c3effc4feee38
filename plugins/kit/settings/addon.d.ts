// Generated from the addon by `cargo xtask codegen`.

export interface Services {
  settings: {
    options: SettingsPlace
    methods: {
      keys(): Array<ConfigKey>
      adopt(input: TypedConfig): Adopted
      draft(input: FormChanges): FormDraft
      expect(input: { [key in string]: JsonValue }): null
      saveLastGood(): Promise<null>
    }
  }
}

export type Adopted = {
/**
 * Null if nothing is safe to use.
 */
config: { [key in string]: JsonValue } | null,
/**
 * The mistake, and what is done about it.
 */
mistake: Words | null, needsSaving: boolean, };

export type Choice = {
/**
 * Its standard spelling.
 */
value: string,
/**
 * What a form calls it.
 */
label: Words, };

export type ConfigDraft = {
/**
 * The whole config. What the form did not change stays as it was typed, in its order.
 */
config: { [key in string]: JsonValue },
/**
 * What that config means.
 */
values: ConfigValues,
/**
 * With any of these, it must not be saved.
 */
mistakes: Array<Mistake>, };

export type ConfigKey = {
/**
 * Its standard spelling.
 */
name: string,
/**
 * What its value may be.
 */
kind: KeyKind,
/**
 * Null if it has none.
 */
default: JsonValue,
/**
 * What a form calls it.
 */
label: Words,
/**
 * What it does.
 */
help: Words,
/**
 * Whether few people need it, so that a form may fold it away.
 */
isAdvanced: boolean, };

export type ConfigRow = {
/**
 * Its id.
 */
id: string,
/**
 * The package that it loads.
 */
name: string,
/**
 * All its keys, once every patch is applied.
 */
keys: { [key in string]: JsonValue },
/**
 * The ids of the profile's other rows.
 */
otherIds: Array<string>, };

export type ConfigValues = {
/**
 * The keys that the config sets.
 */
given: { [key in string]: JsonValue },
/**
 * Every key of the table, with its default where the config does not set it.
 */
all: { [key in string]: JsonValue }, };

export type FormChanges = { id: string, changes: { [key in string]: JsonValue }, };

export type FormDraft = { draft: ConfigDraft, yaml: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeyKind = { "type": "flag" } | { "type": "number",
/**
 * The lowest that is allowed.
 */
least: number,
/**
 * The highest, if there is one.
 */
most: number | null,
/**
 * Whether fractions are refused.
 */
whole: boolean, } | { "type": "text" } | { "type": "filledText" } | { "type": "url" } | { "type": "choice",
/**
 * In the order in which a form offers them.
 */
choices: Array<Choice>, } | { "type": "custom",
/**
 * Tells a form which control to draw.
 */
name: string, };

export type Mistake = {
/**
 * The key that was meant, where that is clear.
 */
key: string | null,
/**
 * What is wrong, with no full stop.
 */
text: Words, };

export type SettingsPlace = { file: string, profile: string, };

export type TypedConfig = { config: unknown, row: ConfigRow | null,
/**
 * The patch files that a person writes, in the order in which the host applies them.
 */
files: Array<string>, };

export type Words = {
/**
 * English.
 */
en: string,
/**
 * Simplified Chinese.
 */
zh: string, };
