schemaBasePath: ./schemas/
schemaBaseUris:
  - ./schemas/
  - ../primary/jsonschema/
shouldGenerateExample: true
skipSchemaTestCases:
  '/shop/legacy/.*':
    - schema-is-secure
    - schema-snake-case-properties
    - schema-enforced-numeric-bounds
