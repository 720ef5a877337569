schemaBasePath: ./schemas/
schemaBaseUris:
  - ./schemas/
  - ../primary/jsonschema/
shouldGenerateExample: true
skipSchemaTestCases:
  '/shop/legacy/.*':
    - schema-snake-case-properties
    - schema-enforced-numeric-bounds
