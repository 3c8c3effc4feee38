// A one-pixel picture, and models that take pictures.

export const IMAGE = {
  type: 'image',
  mediaType: 'image/png',
  name: 'dot.png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
}

const models = ['deepseek-v4-flash', 'deepseek-flash', 'deepseek-v4-pro']

export const WITH_VISION = [
  { id: 'llm-deepseek', config: { models: models.map((id) => ({ id, inputModalities: ['text', 'image'] })) } },
]
