"use strict";

const { configs } = require("@eslint/js");

const globals = { console: "readonly", document: "readonly", process: "readonly" };

module.exports = [configs.recommended, { languageOptions: { sourceType: "commonjs", globals } }];
