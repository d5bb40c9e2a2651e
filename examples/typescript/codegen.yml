schema: ../../schema/schema.graphql
documents: src/*.ts
emitLegacyCommonJSImports: false
generates:
  src/generated/graphql/:
    preset: client
    presetConfig:
      fragmentMasking: false
    config:
      useTypeImports: true
      enumsAsTypes: true
      avoidOptionals:
        field: true
      strictScalars: true
      scalars:
        JSON: unknown
        Choice: boolean | number | string
