$schema: https://json-schema.org/draft/2020-12/schema
description: The keys that locate and read a cohort. docs/inputs.md has examples.
properties:
  expression:
    description: >-
      The expression matrix, or a list of files whose samples are put together: delimited text, .xlsx, GCT,
      RES, ARFF or a GEO series matrix. Text may be compressed.
    type: [string, array]
    items: {type: string}
    minItems: 1
  samples:
    description: >-
      A sample sheet, CLS file or GEO series matrix, or a list of them. Omit it where the expression file
      holds the labels.
    type: [string, array]
    items: {type: string}
  annotation:
    description: A table that gives gene ids a symbol or description, or a list of them.
    type: [string, array]
    items: {type: string}
  label:
    description: >-
      The column, metadata row, GEO characteristic or ARFF attribute that holds the classes. It may be
      omitted where only one could.
    type: [string, integer]
  classes:
    description: Old class name to new name. Two classes with one new name are merged, and null drops a class.
    type: object
    additionalProperties: {type: [string, number, "null"]}
  split:
    description: The column that says train or test. With several expression files, `file` is each sample's file name.
    type: [string, integer]
  group:
    description: The column that names the patient, whose samples are never divided between folds.
    type: [string, integer]
  group_pattern:
    description: >-
      A regular expression whose first parentheses pick the group out of the `group` column or, without
      one, out of the sample id.
    type: string
  batch:
    description: The column that names the batch or site, which is checked for confounding with the class.
    type: [string, integer]
  scale:
    description: What the values are. `auto` decides from the values alone, and reports its evidence.
    enum: [auto, log, linear, counts]
    default: auto
  orientation:
    description: Which way a plain table is turned. `auto` stops if it cannot tell.
    enum: [auto, genes_in_rows, samples_in_rows]
    default: auto
  ignore:
    description: Names of rows or columns of the expression file to leave out.
    type: array
    items: {type: [string, integer]}
  sheet:
    description: The sheet of the expression workbook. By default, the first that holds a matrix.
    type: [string, integer]
  samples_sheet:
    description: The sheet of the `samples` workbook. By default, the first that holds a table of text.
    type: [string, integer]
  decimal:
    description: The decimal mark. `auto` stops if a value such as 1,234 could be read either way.
    enum: [auto, ".", ","]
    default: auto
  encoding:
    description: The encoding of the text files, such as cp1252 or utf-16. By default, UTF-8.
    type: string
    default: utf-8-sig
  cls_numbers:
    description: >-
      What numbers in a CLS file mean: a 0-based `index` into the class names (GenePattern), or the names in
      order of first `appearance` (GSEA). `auto` stops if the two differ.
    enum: [auto, index, appearance]
    default: auto
