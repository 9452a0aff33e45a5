import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const INPUTS = [
  "Autocomplete",
  "MultiSelect",
  "NativeSelect",
  "NumberInput",
  "Select",
  "TagsInput",
  "TextInput",
  "Textarea",
];

/** Imports run one way: app, then features, then domain, then ui, then api. No feature imports another. */
function mayNotImport(directory, ...others) {
  const patterns = [
    { regex: "^\\.\\./", message: "Import from another directory as @/…" },
    { regex: `^@/(${others.join("|")})/`, message: `Code in ${directory} may not import from ${others.join(", ")}.` },
  ];
  const paths =
    directory === "ui"
      ? []
      : [{ name: "@mantine/core", importNames: INPUTS, message: "Those of @/ui/fields show refusals." }];
  return { files: [`src/${directory}/**`], rules: { "no-restricted-imports": ["error", { patterns, paths }] } };
}

export default defineConfig(
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    plugins: { "react-hooks": hooks },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ["error", "smart"],
      "max-lines": ["error", 300],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "Users' text stays text." },
      ],
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  mayNotImport("features", "app", "features"),
  mayNotImport("domain", "app", "features"),
  mayNotImport("ui", "app", "features", "domain", "api"),
  mayNotImport("api", "app", "features", "domain", "ui"),
);
