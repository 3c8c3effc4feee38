- insert:
    - id: bridle-work-window
      name: dsh-bridle-work-window
