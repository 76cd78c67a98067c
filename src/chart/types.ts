/** A `T` as a chart may write it: read-only, and with undefined for an item or an entry that is left out. */
export type Written<T> = T extends readonly (infer Item)[]
  ? readonly Written<Item | undefined>[]
  : T extends (...parameters: never[]) => unknown
    ? T
    : T extends object
      ? WrittenObject<T>
      : T;

export type WrittenObject<T> = {
  readonly [Key in keyof T]: Written<string extends Key ? T[Key] | undefined : T[Key]>;
};

export type Scalar = string | number | boolean;
