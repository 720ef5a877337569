// Prints the example events of the released schemas under a folder, as jsonschema-tools reads them.
const tools = require("@wikimedia/jsonschema-tools");

const options = tools.readConfig({ schemaBasePath: process.argv[2], logLevel: "warn" });
for (const { current, schema } of tools.findAllSchemasInfo(options)) {
  if (current) continue;
  for (const example of schema.examples ?? []) {
    if (example.$schema) console.log(JSON.stringify(example));
  }
}
