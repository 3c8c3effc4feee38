- insert:
    - id: bridle-snippets
      name: dsh-bridle-snippets
