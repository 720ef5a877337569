title: fragment/shop/visit
description: A fragment that extends two of another repository's, and is given an example.
$id: /fragment/shop/visit/1.0.0
$schema: https://json-schema.org/draft-07/schema#
type: object
additionalProperties: false
allOf:
  - $ref: /fragment/common/2.0.0#
  - $ref: /fragment/http/1.2.0
  - required: [shop]
    properties:
      shop: {type: string, minLength: 12, maxLength: 40}
      dt: {type: string, maxLength: 64, description: Overrides the fragment's.}
