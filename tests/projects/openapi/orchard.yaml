openapi: 3.0.3
info: { title: Orchard, version: "1" }
servers: [{ url: "http://127.0.0.1:9" }]
paths:
  /trees/{tag}:
    parameters:
      - { name: tag, in: path, required: true, description: The tree's tag., schema: { type: string } }
    get:
      summary: Get one tree.
      parameters:
        - $ref: "#/components/parameters/Depth"
      responses: { "200": { description: The tree. } }
    put:
      operationId: replace-tree__v2
      description: Replaces what is known of a tree.
      tags: [writes]
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Tree" } } }
      responses: { "200": { description: The tree. } }
    delete:
      responses: { "204": { description: It is gone. } }
  /plants/{id}:
    put:
      operationId: replace_plant
      parameters: [{ name: id, in: path, required: true, description: Its number., schema: { type: integer } }]
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Plant" } } } }
      responses: { "200": { description: The plant. } }
  /grafts:
    post:
      operationId: replace.tree
      summary: Grafts branches.
      requestBody:
        description: The branches.
        content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Branch" } } } }
      responses: { "201": { description: The grafts. } }
components:
  parameters:
    Depth:
      name: depth
      in: query
      description: How many levels of branches.
      schema: { type: integer, minimum: 0, exclusiveMinimum: true, default: 1 }
  schemas:
    Plant:
      type: object
      required: [id, tag]
      properties:
        id: { type: integer, readOnly: true }
        tag: { type: string, description: Its new tag. }
    Tree:
      allOf:
        - $ref: "#/components/schemas/Plant"
        - required: [kind]
          properties:
            kind: { $ref: "#/components/schemas/Kind" }
            height: { oneOf: [{ type: number }, { type: string }], description: In metres. }
    Kind: { type: string, enum: [apple, pear], nullable: true, description: Which fruit. }
    Branch:
      type: object
      properties:
        forks: { type: array, items: { $ref: "#/components/schemas/Branch" } }
