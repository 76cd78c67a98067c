import ts from "typescript-eslint";

export default [
  { ignores: ["**/*.gen.ts"] },
  {
    ...ts.configs.base,
    files: ["charts/**/*.ts"],
    languageOptions: { parser: ts.parser, parserOptions: { projectService: true } },
    // `if (values.x)` is always true in a chart, because values are references. This rule catches it.
    rules: { "@typescript-eslint/no-unnecessary-condition": "error" },
  },
];
