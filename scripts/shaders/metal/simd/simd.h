// naga includes this too. All that it needs is in metal_stdlib.
