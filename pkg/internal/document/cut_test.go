package document

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyProperties(t *testing.T) {
	const schema = `properties:
  properties:
    type: object
    required:
    - size
    properties:
      size:
        type: integer
      unused:
        type: object
        required:
        - inner
        default:
          properties:
            kept: {}
        enum:
        - a
        properties:
          inner:
            type: string
      inline: {type: string}
  other:
    type: string
`
	const want = `properties:
  properties:
    type: object
    required:
    - size
    properties:
      size:
        type: integer
      unused:
        default:
          properties:
            kept: {}
        enum:
        - a
      inline: {type: string}
  other:
`
	assert.Equal(t, want, string(OnlyProperties([]byte(schema), map[string]bool{"properties": true, "size": true})))
}
