- insert:
    - id: bridle-pause
      name: dsh-bridle-pause
