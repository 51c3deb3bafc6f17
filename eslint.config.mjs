// ESLint's rules for the pages' scripts and their tests. scripts/lint-pages runs it.
import js from "@eslint/js";

export default [
    {
        // These have no types and are not linted. Each folder's untyped.d.ts declares what others use of them.
        ignores: [
            "frontend/report/html/shell/{dom,plot,words}.js",
            "frontend/report/html/page/{chart,margins,raster,sound,summary}.js",
        ],
    },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-eval": "error",
            "no-restricted-properties": [
                "error",
                ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property => ({
                    property,
                    message: "Names and log lines must stay text; build elements with el().",
                })),
            ],
            // tsc finds unknown names in the pages. The tests mix Node's globals with the browser's.
            "no-undef": "off",
        },
    },
    {
        // A page's scripts are joined into one, so a top-level name may be used by another file.
        files: ["frontend/**/*.js"],
        languageOptions: {sourceType: "script"},
        rules: {"no-unused-vars": ["error", {vars: "local"}]},
    },
];
